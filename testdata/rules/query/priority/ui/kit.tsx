import { forwardRef } from 'react'
import { Slot } from '@radix-ui/react-slot'

const Base = forwardRef(({ asChild, busy, children, ...props }, ref) => {
  const Comp = asChild ? Slot : 'button'
  return (
    <Comp ref={ref} {...props}>
      {busy && <Spinner />}
      <span>{children}</span>
    </Comp>
  )
})
export { Base as Action }

export function Danger(props) {
  return <Base className="red" {...props} />
}
export const Field = ({ type, ...props }) => <input type={type} {...props} />
export const Switch = (props) => <button role="switch" {...props} />
export const Secret = (props) => <input type="password" {...props} />
export const More = ({ children, ...props }) => <button {...props}>More {children}</button>
