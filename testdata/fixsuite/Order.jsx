import { useEffect, useState } from 'react';

export function Order() {
  const [loaded, setLoaded] = useState(false);
  useEffect(() => {
    Promise.resolve().then(() => setLoaded(true));
  }, []);
  return (
    <form aria-label="Order">
      <output style={{ color: 'red' }}>12</output>
      <div role="slider" aria-valuenow="432" />
      <input aria-label="Name" required autoFocus />
      <a href="/terms" className="inactive link">Terms</a>
      <ul>
        <li>Lamp</li>
        <li>Lamp</li>
      </ul>
      <fieldset disabled>
        <button>Pay</button>
      </fieldset>
      {loaded && <h1>Ready</h1>}
    </form>
  );
}
