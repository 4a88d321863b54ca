import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { parse } from 'yaml';
import { messageOf, refuse, ThreatsealError } from '../../shared/errors.ts';
import { isObject } from '../../shared/is-object.ts';
import { decode } from '../inventory/decode.ts';
import { listOf, looksLikeJson, parseJson } from '../inventory/parse-json.ts';
import { emptyReading, isWorkbook } from '../inventory/reading.ts';
import { tidy } from '../inventory/tidy.ts';
import type { IgnoreRule, IgnoreRules } from './rule.ts';
import { readRuleList, readRuleTable } from './simple-rules.ts';
import { readCycloneDxVex, readOpenVex } from './vex.ts';

/** Reads files of ignore rules: a table, a YAML or JSON list, OpenVEX or CycloneDX VEX. Content tells them apart. */
export async function readRules(paths: string[]): Promise<IgnoreRules> {
  const all: IgnoreRules = { rules: [], warnings: [] };
  for (const path of paths) {
    const name = basename(path);
    const bytes = await readFile(path).catch((cause) =>
      refuse(`Cannot read the ignore file ${path}: ${messageOf(cause)}`),
    );
    const reading = emptyReading();
    try {
      if (isWorkbook(bytes)) refuse('this is a workbook. Save the sheet as "CSV UTF-8".');
      const rules = bytes.toString().trim() === '' ? [] : readText(decode(bytes, reading), reading.warnings);
      for (const rule of rules) all.rules.push({ ...rule, where: `${name}, ${rule.where}` });
    } catch (error) {
      if (!(error instanceof ThreatsealError)) throw error;
      refuse(tidy(`${name}: ${error.message}`));
    }
    all.warnings.push(...reading.warnings.map((warning) => tidy(`${name}: ${warning}`)));
  }
  return all;
}

function readText(text: string, warnings: string[]): IgnoreRule[] {
  if (looksLikeJson(text)) return readDocument(parseJson(text), warnings);
  if (/^\s*<[?a-z]/i.test(text)) refuse('this is XML. Give CycloneDX VEX as JSON.');
  if (/^\s*- +\{?["']?\w+["']?:|^(?:rules|ignore):/m.test(text)) return readDocument(parseYaml(text), warnings);
  return /^\s*[^#\s]/m.test(text) ? readRuleTable(text, warnings) : [];
}

function parseYaml(text: string): unknown {
  try {
    // Every value stays text, so that the version 1.10 is not 1.1.
    return parse(text, { schema: 'failsafe' });
  } catch (error) {
    return refuse(`this is not valid YAML: ${messageOf(error).split(':\n')[0]}.`);
  }
}

function readDocument(document: unknown, warnings: string[]): IgnoreRule[] {
  if (!isObject(document)) return readRuleList(listOf(document), warnings);
  if ('statements' in document) return readOpenVex(document, warnings);
  if ('bomFormat' in document) return readCycloneDxVex(document, warnings);
  return readRuleList(listOf((document.rules ?? document.ignore ?? document) || []), warnings);
}
