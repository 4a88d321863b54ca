import { messageOf } from '../../shared/errors.ts';
import { quote, refuse } from './reading.ts';

export type JsonObject = Record<string, unknown>;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** A table's title or first heading may begin with a bracket too. */
export function looksLikeJson(text: string): boolean {
  return /^(?:\s*\/\/.*\n|\s*\/\*[\s\S]*?\*\/)*\s*(?:\{|\[\s*(?:[[\]{"'/]|$))/.test(text);
}

/** Reads JSON, or JSON lines as a list. Numbers come as the text that was written, so that 1.10 is not 1.1. */
export function parseJson(text: string): unknown {
  const fault = faultIn(text);
  if (fault === null) return parseKeepingNumbers(text);
  const lines = text.split('\n');
  const isJsonLines = faultIn(lines.find((line) => line.trim()) ?? '') === null;
  if (!isJsonLines) refuseAt(lines, lineOf(fault, text), fault);
  return lines.flatMap((line, at) => {
    if (line.trim() === '') return [];
    const lineFault = faultIn(line);
    return lineFault === null ? parseKeepingNumbers(line) : refuseAt(lines, at, lineFault);
  });
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** PowerShell and XML converters write a list of one as the item itself. */
export function listOf(value: unknown): unknown[] {
  return [value ?? []].flat();
}

function parseKeepingNumbers(text: string): unknown {
  return JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (token.startsWith('"') ? token : `"${token}"`)));
}

function faultIn(text: string): string | null {
  try {
    JSON.parse(text);
    return null;
  } catch (error) {
    return messageOf(error);
  }
}

/** V8 gives a position for some faults, and for the others the text around them. */
function lineOf(fault: string, text: string): number {
  const around = /, (?:\.\.\.)?"(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(fault)?.[1];
  const position = /at position (\d+)/.exec(fault)?.[1] ?? (around ? text.indexOf(around) + 10 : text.length);
  return text.trimEnd().slice(0, Number(position)).split('\n').length - 1;
}

function refuseAt(lines: string[], at: number, fault: string): never {
  const cause = fault.replace(/(?: in JSON)? at position.*|, (?:\.\.\.)?".*/s, '');
  return refuse(
    `line ${at + 1}: ${quote(lines[at] ?? '')} is not valid JSON (${cause}). ` +
      'Look for a cut file, a comment, a comma too many, or a version without double quotes.',
  );
}
