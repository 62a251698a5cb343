export default { test: { isolate: false, setupFiles: ['./setup.ts'] } };
