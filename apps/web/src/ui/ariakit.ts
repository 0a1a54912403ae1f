export {
  Dialog,
  DialogDescription,
  DialogDismiss,
  DialogHeading,
  Menu,
  MenuButton,
  MenuItem,
  MenuProvider,
  MenuSeparator,
} from "@ariakit/react";
