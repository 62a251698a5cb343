package php

import _ "embed"

// Files is the source of Files.php, with which a prepended script changes code as it is included.
//
//go:embed Files.php
var Files string
