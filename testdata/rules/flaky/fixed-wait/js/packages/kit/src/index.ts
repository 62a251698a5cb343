export { doze as rest } from './doze';
export * from './limits';
