import { expect, test } from 'vitest';
import { fold, words } from '../../../shared/names/fold.ts';

test('case and accents are dropped, in Turkish too', () => {
  expect(fold('İSTANBUL Işık Systèmes Straße Łódź')).toBe('istanbul isik systemes strasse lodz');
});

test('the signs of c++ and c# belong to the word, and other signs separate', () => {
  expect(words('C++11, C# and Notepad++ a+b issue#7')).toEqual('c++ 11 c# and notepad++ a b issue 7'.split(' '));
});

test('trademark signs are no words, and other scripts are kept', () => {
  expect(words('Acme™ Почта 한글')).toEqual(['acme', 'почта', '한글']);
});
