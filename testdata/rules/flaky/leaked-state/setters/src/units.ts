let unit = 'kg';
let places = 0;

export function setUnit(name: string) {
  unit = name;
}

export function setPlaces(count: number) {
  places = count;
}

export function resetPlaces() {
  places = 0;
}

export const label = () => (2).toFixed(places) + unit;
