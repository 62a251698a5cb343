export function delay(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function finish(): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', finish);
      resolve();
    }
    signal?.addEventListener('abort', finish);
    timer = setTimeout(finish, ms);
  });
}

export function returnedOrLate(shelf: EventTarget, ms: number): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => resolve();
    shelf.addEventListener('returned', finish);
    setTimeout(finish, ms);
  });
}
