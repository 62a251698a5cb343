framework: vue
