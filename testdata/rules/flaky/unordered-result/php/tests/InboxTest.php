<?php

final class InboxTest extends PHPUnit\Framework\TestCase
{
    public function testLists(): void
    {
        $names = [];
        foreach (new FilesystemIterator($this->inbox) as $file) {
            $names[] = $file->getFilename();
        }
        $this->assertSame(['a', 'b'], $names); // want "order"
        $this->assertEqualsCanonicalizing(['a', 'b'], $names);
        sort($names);
        $this->assertSame(['a', 'b'], $names);
    }
}
