<?php

// Serves the stand-ins that overlay.json names to whatever includes their files.

namespace Testvet;

require_once __DIR__ . '/Files.php';

(function (): void {
    $standIns = [];
    foreach (json_decode(file_get_contents(__DIR__ . '/overlay.json'), true)['Replace'] as $file => $standIn) {
        $standIns[realpath($file)] = $standIn;
    }
    Files::$filters[] = fn (string $file, string $code): string
        => isset($standIns[$file]) && touch("$standIns[$file].served") ? file_get_contents($standIns[$file]) : $code;
})();

require __DIR__ . '/preload.php';
// The trial's conditions have a script of their own, and PHP prepends only one.
is_file(__DIR__ . '/index.php') ? require __DIR__ . '/index.php' : Files::intercept();
