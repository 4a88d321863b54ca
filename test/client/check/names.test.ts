import { expect, test } from 'vitest';
import { likeliestMembers } from '../../../client/check/names.ts';

const MEMBERS = ['Windows', 'Windows Server 2019', 'Windows 10', 'Windows 10 Version 22H2'];

test.each([
  ['Windows', '', ['Windows Server 2019', 'Windows 10', 'Windows 10 Version 22H2']],
  ['Windows', '10', ['Windows 10', 'Windows 10 Version 22H2', 'Windows Server 2019']],
  ['Windows 10', '', ['Windows 10 Version 22H2', 'Windows Server 2019']],
])('the family "%s", release "%s", is offered its likeliest members and never itself', (family, release, expected) => {
  const members = MEMBERS.map((product) => ({ vendor: 'Microsoft', product, cve_count: 1 }));
  expect(likeliestMembers(members, family, release).map(({ product }) => product)).toEqual(expected);
});
