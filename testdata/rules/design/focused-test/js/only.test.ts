import { it as check, describe } from 'vitest';

const sometimes = process.env.FOCUS ? check.only : check;

check.concurrent.only.each([1])('is aliased %i', () => {}); // want "error.*keeps the other tests from running"
check('has an option', { only: true }, () => {}); // want "keeps"
fdescribe('is global', () => {}); // want "`fdescribe`"
sometimes('is focused on request', () => {});
describe('has a namesake', () => {
  const fit = (title: string, size: () => number) => title.slice(size());
  fit('a long title', () => 2);
});
