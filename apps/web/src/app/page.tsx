export { App as default } from "../features/shell/app.tsx";
