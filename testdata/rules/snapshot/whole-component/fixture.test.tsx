import { TestBed } from '@angular/core/testing';
import ShallowRenderer from 'react-test-renderer/shallow';
import { expect, it } from 'vitest';

it('draws the shelf', () => {
  const fixture = TestBed.createComponent(Shelf);
  expect(fixture.nativeElement).toMatchSnapshot(); // want "whole rendered output"
  expect(fixture.componentInstance.title).toMatchSnapshot();
  expect(new ShallowRenderer().getRenderOutput()).toMatchSnapshot(); // want "whole rendered output"
  expect(document.documentElement.outerHTML).toMatchSnapshot(); // want "whole rendered output"
});
