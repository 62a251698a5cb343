export const story = (title, body) => it(title, body);

story.only = (title, body) => {
  it.only(title, body); // want "note: "
};
