import { Option } from 'commander';

/** Gathers the values of an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The options that `watch` shares with `check` and `mirror`. */
export const OPTIONS = {
  ignore: new Option(
    '--ignore <file>',
    'accepted findings: a table of rules, OpenVEX or CycloneDX VEX; may be repeated',
  ).argParser(collect),
  names: new Option('--names <file>', 'your own mappings from inventory names to products, one JSON object a line'),
  distro: new Option('--distro <release>', 'the release of Linux packages that name none, such as debian-12'),
  url: new Option('--url <address>', 'the base address (default: THREATSEAL_URL)'),
  publicKey: new Option(
    '--public-key <key>',
    'the key to pin, or its file (default: THREATSEAL_PUBLIC_KEY, else the first seen)',
  ),
};
