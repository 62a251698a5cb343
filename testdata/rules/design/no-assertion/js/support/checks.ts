export class Desk {
  showsTitle(title: string) {
    this.shows(title);
  }

  private shows(text: string) {
    expect(document.body).toHaveTextContent(text);
  }

  open() {}
}
