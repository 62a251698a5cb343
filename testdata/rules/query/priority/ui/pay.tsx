export default () => <button data-testid="pay">Pay now</button>
