package testinglibrary

import "strings"

// UserEventPackage is the module that exports userEvent.
const UserEventPackage = "@testing-library/user-event"

// IsPackage reports whether a module is DOM Testing Library, a framework's wrapper of it, or
// user-event. The adapters for browser drivers are not: their queries behave differently.
func IsPackage(module string) bool {
	return Framework(module) != "" || strings.HasPrefix(module, UserEventPackage)
}

// Framework returns "react", "vue", "dom" and so on for a Testing Library package, or else "".
func Framework(module string) string {
	if rest, ok := strings.CutPrefix(module, "@testing-library/"); ok {
		switch name, _, _ := strings.Cut(rest, "/"); name {
		case "dom", "react", "react-hooks", "react-native", "preact", "preact-hooks", "vue", "angular", "svelte":
			return name
		}
		return ""
	}
	switch module {
	case "dom-testing-library", "shadow-dom-testing-library":
		return "dom"
	case "react-testing-library", "@redwoodjs/testing/web":
		return "react"
	case "expo-router/testing-library":
		return "react-native"
	case "vue-testing-library":
		return "vue"
	case "@marko/testing-library":
		return "marko"
	case "@solidjs/testing-library", "solid-testing-library":
		return "solid"
	case "storybook/test", "@storybook/test", "@storybook/testing-library":
		return "storybook"
	}
	return ""
}
