<?php

// Lets a test file note what it reaches.

namespace Testvet;

function note(string $id, string $word): void
{
    file_put_contents('LOG', "$id\t$word\n", FILE_APPEND);
}

function before(string $id, callable $check): void
{
    try {
        $check();
        note($id, 'held');
    } catch (\Throwable $failure) {
        note($id, 'pending');
    }
}
