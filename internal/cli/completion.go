package cli

import "github.com/spf13/cobra"

// addCompletion adds cobra's own command, with examples like the others.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			cmd.Short = "Print a script that completes commands, flags and the names of gates"
			cmd.Example = "  source <(gatehouse completion bash)\n" +
				"  gatehouse completion fish >~/.config/fish/completions/gatehouse.fish"
		}
	}
}
