export const focusComposer = (): void => document.querySelector<HTMLElement>("textarea[role=combobox]")?.focus();
