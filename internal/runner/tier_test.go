package runner

import "testing"

func TestTierOfPath(t *testing.T) {
	for file, want := range map[string]Tier{
		"src/cart.test.ts": "", "src/features/cart/a.test.ts": "", "src/feature/a.test.ts": "", "src/integrations/slack.test.ts": "",
		"src/integration-list.test.ts": "", "src/units/unit-price.test.ts": "", "pkg/feature_test.go": "",
		"test/unit/a.test.ts": Unit, "e2e/helpers/unit/a.test.ts": Unit,
		"tests/Feature/ATest.php": Integration, "integration-tests/a.test.ts": Integration, "src/db.int.test.ts": Integration,
		"db/db_integration_test.go": Integration, "tests/OrderIntegrationTest.php": Integration, "src/__tests__/functional/a.js": Integration,
		"test/app.e2e-spec.ts": E2E, "apps/shop-e2e/a.spec.ts": E2E, "tests/Browser/ATest.php": E2E, "tests/EndToEnd/ATest.php": E2E,
	} {
		if got := TierOfPath(file); got != want {
			t.Errorf("TierOfPath(%q) = %q, want %q", file, got, want)
		}
	}
}
