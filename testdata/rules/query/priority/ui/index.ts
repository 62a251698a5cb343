export * from './checkout'
export * from './unrelated'
