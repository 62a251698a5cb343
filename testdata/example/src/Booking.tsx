import { useState, type ReactElement } from 'react';

export function Booking(): ReactElement {
  const [booked, setBooked] = useState(false);
  return (
    <main>
      <button data-testid="book" onClick={() => setTimeout(() => setBooked(true), 20)}>
        Book a bike
      </button>
      {booked && <p role="status">Bike 7 is yours</p>}
    </main>
  );
}
