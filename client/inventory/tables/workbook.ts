import readWorkbook from 'read-excel-file/node';
import { fromBufferPromise } from 'yauzl';
import { messageOf, refuse } from '../../../shared/errors.ts';
import { MAX_BYTES, quote, type Reading, TOO_LARGE } from '../reading.ts';
import { chooseColumns, isHeader } from './columns.ts';
import { readRows } from './read-rows.ts';

/** Reads every sheet of an .xlsx workbook that has a header. */
export async function readSheets(bytes: Buffer, reading: Reading): Promise<void> {
  for (const { sheet, data } of await openWorkbook(bytes)) {
    const rows = data.map((cells, at) => ({
      cells: cells.map(cellText),
      where: `${sheet}, row ${at + 1}`,
      line: at + 1,
    }));
    const first = rows.findIndex(({ cells }) => isHeader(cells));
    for (const { cells, where } of rows.slice(0, Math.max(first, 0)))
      if (cells.filter(Boolean).length > 1)
        reading.warnings.push(`${where}: left out ${quote(cells.join(', '))}, which is above the header.`);
    if (first < 0) {
      if (rows.length > 0)
        reading.warnings.push(`left out the sheet ${quote(sheet)}, which has no "product" and "version" headings.`);
      continue;
    }
    readRows(rows.slice(first), reading);
    const { version = -1 } = chooseColumns(rows[first]?.cells ?? [], sheet, { ...reading, warnings: [] });
    const numeric = rows.filter(
      (_, at) => typeof data[at]?.[version] === 'number' && !Number.isInteger(data[at][version]),
    );
    if (numeric[0])
      reading.warnings.push(
        `${numeric[0].where}: the version is stored as a number, in which 1.10 is 1.1 (rows like it: ${numeric.length}). Format the column as Text.`,
      );
  }
}

export async function openWorkbook(bytes: Buffer): Promise<{ sheet: string; data: unknown[][] }[]> {
  if ((await unpackedSize(bytes).catch(refuseArchive)) > MAX_BYTES) refuse(`unpacked, ${TOO_LARGE}`);
  return readWorkbook(bytes).catch(refuseArchive);
}

async function unpackedSize(bytes: Buffer): Promise<number> {
  let size = 0;
  for await (const entry of (await fromBufferPromise(bytes)).eachEntry()) size += entry.uncompressedSize;
  return size;
}

function refuseArchive(error: unknown): never {
  return refuse(
    `this ZIP file is not a whole .xlsx workbook (${messageOf(error)}). Save the sheet as .xlsx or "CSV UTF-8", or unpack an archive first.`,
  );
}

/** A date is written so that the test for rewritten versions knows it. */
function cellText(cell: unknown): string {
  return cell instanceof Date ? cell.toLocaleDateString('en-GB', { timeZone: 'UTC' }) : String(cell ?? '');
}
