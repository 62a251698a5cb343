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
