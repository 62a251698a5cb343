<?php

// Prepended to every PHP process of a trial. PHP cannot replace its own functions, so the project's
// files are rewritten in memory as they are included. Package condition defines the conditions and the trace.

namespace Testvet;

require __DIR__ . '/Probe.php';
require __DIR__ . '/functions.php';
require __DIR__ . '/Rewriter.php';
require_once __DIR__ . '/Files.php';

Probe::start((string) getenv('TESTVET_PROBE'));
Files::$filters[] = [Rewriter::class, 'rewrite'];
Files::intercept();
