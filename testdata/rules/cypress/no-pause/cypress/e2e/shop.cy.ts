it('pays', () => {
  cy.pause(); // want "stops an interactive run"
  cy.get('video').pause(); // want "stops"
  cy.get('video').then(($video) => $video[0].pause());
});
