// Package jestdom holds the rules of eslint-plugin-jest-dom, under the same ids.
package jestdom

import "github.com/testvet/testvet/internal/analysis/rule"

// Rules are the family's rules.
var Rules = []*rule.Rule{
	preferChecked, preferEmpty, preferEnabledDisabled, preferFocus, preferInDocument, preferPressed, preferRequired,
	preferToHaveAttribute, preferToHaveClass, preferToHaveStyle, preferToHaveTextContent, preferToHaveValue,
}
