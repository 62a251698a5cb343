it('looks right', () => {
  expect(badge).toHaveClass('badge md:hover:bg-red-500/50'); // want "`md:hover:bg-red-500/50` is a utility class"
  expect(badge.className).toContain('w-[3rem]'); // want "utility class"
  cy.get('span').should('have.class', 'mt-2'); // want "`mt-2`"
  expect(badge).toHaveClass('text-danger', 'is-late', 'hidden', 'flex-badge');
});
