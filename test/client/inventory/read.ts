import { readFileSync } from 'node:fs';
import { readInventory } from '../../../client/inventory/read-inventory.ts';

export const fixture = (name: string) =>
  readFileSync(new URL(`../../fixtures/inventories/${name}`, import.meta.url), 'utf8');

export const read = (content: string | Buffer) => readInventory(Buffer.from(content), 'list');

export const software = (content: string | Buffer) =>
  read(content).rows.map(({ vendor, product, version }) => [vendor, product, version]);

export const CLEAN = [
  ['Larkspur Systems, Inc.', 'Gatekeeper', '1.10'],
  ['Müller Software', 'Café Manager', '2.4.58'],
  [null, 'Sketch Pad', '23.01'],
  ['Northwind', 'Router AX21', null],
  ['Northwind', 'Total Commander', '8.0 U2b'],
];
