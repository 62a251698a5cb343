import { test as base, type Page } from '@playwright/test';

class Screen {
  constructor(protected readonly page: Page) {}

  async settle() {
    await this.page.waitForTimeout(300);
  }
}

export class Catalogue extends Screen {
  async search(text: string) {
    await this.page.getByRole('searchbox').fill(text);
    await this.settle();
  }

  async closeBanner() {
    if (await this.page.getByRole('banner').isVisible()) await this.settle();
  }
}

export const test = base.extend<{ catalogue: Catalogue }>({
  catalogue: async ({ page }, use) => {
    await use(new Catalogue(page));
  },
});
