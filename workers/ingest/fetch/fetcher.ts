import type { Fact } from '../../catalogue/fact.ts';
import type { FactHeading } from '../../catalogue/read/read-facts.ts';
import type { InputFile, Parsed } from '../source.ts';
import type { Setting } from './setting.ts';

/** How one source is kept fresh. Retries, limits, proxies, leases and the status are handled by its caller. */
export interface Fetcher<Settings = unknown, State = unknown> {
  everyMinutes: number;
  /** A run can take many minutes, so quick sources go first and have a queue of their own. */
  bulk?: boolean;
  /** Runs only when THREATSEAL_SOURCES_ON names it. */
  offByDefault?: boolean;
  /** Made with `address`, `addressList` and `secret`. The addresses decide which hosts the source may contact. */
  settings: { [Key in keyof Settings]: Setting<Settings[Key]> };
  /** The least time between the starts of two requests. */
  spacingMs?(settings: Settings): number;
  /** Why it cannot run yet, continuing "Waiting, because …"; null when it can. */
  waitsBecause?(settings: Settings): string | null;
  /** One run. What it throws becomes the source's last error; what it had loaded by then is kept. */
  fetch(run: Run<Settings, State>): Promise<void>;
}

export interface Run<Settings = unknown, State = unknown> {
  settings: Settings;
  /** As of the last checkpoint before this run; undefined at first, and when the parser's version has changed. */
  state: State | undefined;
  /** Use this instead of the clock, so that a test can set the day. */
  startedAt: Date;
  /** Commits everything loaded so far, then saves `state` (plain JSON), from which a killed run resumes. */
  checkpoint(state: State): Promise<void>;
  /** Commits everything loaded so far, then has the status list this ecosystem as covered. */
  noteCovered(ecosystem: string): Promise<void>;
  /** Resolves once the whole answer has arrived. Throws for an empty one, or a host that is not the source's own. */
  download(url: string | URL, options?: DownloadOptions): Promise<Download>;
  /**
   * A conditional request; null if nothing changed. The validators are saved only when the enclosing `attempt`, or
   * else the run, has ended with no failure, so an index is fetched again until all that it lists has loaded.
   */
  downloadIfChanged(url: string | URL, options?: DownloadOptions): Promise<Download | null>;
  /** Whether the address is on a host that this source may contact. */
  isOwn(url: string | URL): boolean;
  /** Loads what the fetcher parsed itself. `name` is for messages. */
  load(name: string, parsed: Iterable<Parsed> | AsyncIterable<Parsed>): Promise<void>;
  /** Commits everything loaded so far, then gives this source's facts whose `part` is from `from` to just before `before`. */
  storedFacts(from: string, before: string): Promise<FactHeading[]>;
  /**
   * One of several parts, such as a feed or a document. If upstream or its data fails, the result is false and the
   * run goes on, but ends with that error in the status. `label` is public: never put a configured address in it.
   */
  attempt(label: string, work: () => Promise<unknown>): Promise<boolean>;
  /**
   * An `attempt` at a part without which the source is still fresh, such as one listed document or one feed of several.
   * Its failure is a warning: the run can still succeed.
   */
  attemptMinor(label: string, work: () => Promise<unknown>): Promise<boolean>;
  /** Adds a warning to the status. */
  warn(text: string): void;
  /** Makes the run end as a failure, with its warnings as the error, because too many minor parts have failed. */
  failOnWarnings(): void;
  /** A few words for the operator, such as "2019 (18 of 25)". */
  progress(text: string): void;
}

export interface DownloadOptions {
  /** Lower-case names. One that holds a secret is not sent on after a redirect to another host. */
  headers?: Record<string, string>;
  /** Statuses, such as 404, that give a `Download` with no content instead of an error. */
  tolerate?: number[];
  /** Statuses that mean "slow down" here, besides 429. */
  throttledBy?: number[];
  /** `unpacked` means the hash of what a gzip file holds. */
  hash?: { algorithm: 'sha256' | 'sha512'; hex: string; unpacked?: boolean };
  /** 128 MB unless given. */
  maxBytes?: number;
  /** Eight times `maxBytes` unless given. */
  maxUnpackedBytes?: number;
  /** For the whole transfer; 10 unless given. */
  maxMinutes?: number;
}

/** A response body that can be read several times. One over 1 MB is discarded once three later ones have been read. */
export interface Download {
  status: number;
  /** After redirects: the base for relative links. */
  url: string;
  /** Loads it through the source's parser. From an archive, loads every file that the source accepts. */
  load(onFact?: (fact: Fact) => void): Promise<void>;
  /** The unpacked content, for a parser of the fetcher's choice. */
  read<Result>(reader: (file: InputFile) => Promise<Result>): Promise<Result>;
  text(): Promise<string>;
  /** Throws, naming the cause, for an HTML page or truncated JSON. */
  json(): Promise<unknown>;
}
