package shelf

type Index map[string]int

func Titles() Index  { return load() }
func Rows() []string { return nil }

type Case struct{ Labels map[string]bool }

func Open() (*Case, error) { return open() }
