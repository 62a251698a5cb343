import { render, screen } from '@testing-library/react'
import { renderToStaticMarkup } from 'react-dom/server'
import renderer from 'react-test-renderer'
import { shallow } from 'enzyme'
import toJson from 'enzyme-to-json'
import { Card, crate } from './card'
import { show } from './helpers'

test('whole', () => {
  const view = render(<Card />)
  expect(view).toMatchSnapshot() // want "warning: snapshot holds the whole"
  expect(view.container.firstChild).toMatchSnapshot() // want "whole"
  expect(view.baseElement.innerHTML).toMatchSnapshot() // want "whole"
  expect(document.body).toMatchSnapshot() // want "whole"
  const { asFragment } = show(<Card />)
  expect(asFragment()).toMatchSnapshot() // want "whole"
  const tree = renderer.create(<Card />).toJSON()
  expect(tree).toMatchSnapshot() // want "whole"
  expect(toJson(shallow(<Card />))).toMatchSnapshot() // want "whole"
  expect(view.container).toMatchInlineSnapshot(`<div />`) // want "note: "
})

let shared: HTMLElement
beforeEach(() => {
  ;({ container: shared } = render(<Card />))
})

test('from a hook', () => {
  expect(shared).toMatchSnapshot() // want "whole"
})

test('on one line', () => {
  expect(renderToStaticMarkup(<Card />)).toMatchSnapshot() // want "warning: "
})

test('parts', () => {
  const { container } = render(<Card />)
  expect(container.textContent).toMatchSnapshot()
  expect(container.querySelector('svg')).toMatchSnapshot()
  expect(screen.getByRole('heading')).toMatchSnapshot()
  expect(crate().container).toMatchSnapshot()
  expect(container).toBeEmptyDOMElement()
})

test('a component that prints a value', () => {
  const { container } = render(<Card />)
  expect(container).toMatchInlineSnapshot(`<div>["shelf number 0", "shelf number 1", "shelf number 2", "shelf number 3", "shelf number 4", "shelf number 5", "shelf number 6", "shelf number 7", "shelf number 8", "shelf number 9", "shelf number 10", "shelf number 11", "shelf number 12", "shelf number 13", "shelf number 14", "shelf number 15", "shelf number 16", "shelf number 17", "shelf number 18", "shelf number 19", "shelf number 20", "shelf number 21", "shelf number 22", "shelf number 23", "shelf number 24", "shelf number 25", "shelf number 26", "shelf number 27", "shelf number 28", "shelf number 29", "shelf number 30", "shelf number 31", "shelf number 32", "shelf number 33", "shelf number 34", "shelf number 35", "shelf number 36", "shelf number 37", "shelf number 38", "shelf number 39"]</div>`) // want "note: "
})
