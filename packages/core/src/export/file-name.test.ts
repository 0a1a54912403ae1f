import { expect, test } from "vitest";
import { exportName } from "./file-name.ts";

test.each([
  ["Sửa lỗi: 数据库?", "Sửa-lỗi-数据库"],
  ["../../.ssh\\con\0\u202e", "ssh-con"],
  ["--- 🎉", "conversation"],
  ["𠮷".repeat(200), "𠮷".repeat(50)],
])("the export of %j has a safe name", (title, stem) => {
  expect(exportName(title, new Date(0))).toBe(`${stem}-1970-01-01.html`);
});
