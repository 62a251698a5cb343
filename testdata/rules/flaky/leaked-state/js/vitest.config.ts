import { defineConfig, mergeConfig } from 'vitest/config';

export default mergeConfig({ test: { unstubEnvs: true } }, defineConfig({ test: {} }));
