import { expect, test } from 'vitest';
import { filterReadings } from '../../../shared/names/installed/filter.ts';
import { indexTerms } from '../../../shared/names/products/terms.ts';

const FORTIOS = { vendor: 'Fortinet', product: 'FortiOS' };
const FIREFOX = { vendor: 'Mozilla', product: 'Firefox' };
const SEVEN_ZIP = { vendor: '7-Zip', product: '7-Zip' };

function finds(vendor: string, product: string, name: { vendor: string; product: string }) {
  return [...filterReadings({ vendor, product })].flat().some((term) => indexTerms(name).includes(term));
}

test.each([
  ['', 'FortiGate 100F', FORTIOS],
  ['Fortinet, Inc.', 'FortiGate 100F', FORTIOS],
  ['Mozilla', 'Mozilla Firefox (x64 en-US)', FIREFOX],
  ['', '7-Zip 23.01 (x64)', SEVEN_ZIP],
  ['Some Author', '7-Zip 23.01 (x64)', SEVEN_ZIP],
])("a filter takes an inventory's name: %j, %j", (vendor, product, name) => {
  expect(finds(vendor, product, name)).toBe(true);
});

test.each([
  ['Apache', 'FortiOS', FORTIOS],
  ['Nobody', 'FortiOS', FORTIOS],
  ['Apache', 'FortiOS 7.2', FORTIOS],
  ['Debian', 'Firefox', FIREFOX],
  ['Cisco', 'Mozilla Firefox', FIREFOX],
  ['Cisco', '7-Zip 23.01 (x64)', SEVEN_ZIP],
])("a filter never gives another vendor's product: %j, %j", (vendor, product, name) => {
  expect(finds(vendor, product, name)).toBe(false);
});
