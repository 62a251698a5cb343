export function doze(ms = 40) {
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
  });
}
