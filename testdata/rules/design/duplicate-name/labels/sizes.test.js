import { fold } from './fold';

it('even', () => expect(fold(0)).toBe(0));
it('even', () => expect(fold(2)).toBe(1)); // want "note: "
it('even', () => expect(fold(4)).toBe(2)); // want "note: "
it('even', () => expect(fold(6)).toBe(3)); // want "note: "
it('odd', () => expect(fold(1)).toBe(0));
it('odd', () => expect(fold(3)).toBe(1)); // want "note: "
it('odd', () => expect(fold(5)).toBe(2)); // want "note: "
it('odd', () => expect(fold(7)).toBe(3)); // want "note: "
