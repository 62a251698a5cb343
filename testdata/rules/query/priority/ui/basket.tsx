import styled from 'styled-components'
import { Button } from '@mui/material'
import IconButton from '@mui/material/IconButton'
import { Action, Danger, Field, More, Secret, Switch } from './kit'

const Title = styled.h2`
  color: teal;
`

export const Basket = () => (
  <div>
    <Title data-testid="title">Basket</Title>
    <Action data-testid="order">Order</Action>
    <Danger data-testid="empty">Empty it</Danger>
    <Field data-testid="count" type="number" aria-label="Count" />
    <Button data-testid="keep">Keep for later</Button>
    <IconButton data-testid="close" aria-label="Close" />

    <Action data-testid="child" asChild><a href="/">Home</a></Action>
    <Button data-testid="link" href="/terms">Terms</Button>
    <Switch data-testid="gift">Gift</Switch>
    <Secret data-testid="pin" aria-label="PIN" />
    <More data-testid="more">offers</More>
  </div>
)
