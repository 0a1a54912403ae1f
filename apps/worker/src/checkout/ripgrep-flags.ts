/** Makes ripgrep walk a checkout as git does: dot-files too, and by no ignore rules but the checkout's own. */
export const walkLikeGit = ["--no-config", "--hidden", "--glob=!.git", "--no-ignore-global", "--no-ignore-dot"];
