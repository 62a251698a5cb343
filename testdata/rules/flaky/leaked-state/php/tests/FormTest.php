<?php

final class FormTest extends PHPUnit\Framework\TestCase
{
    public function testReadsTheForm(): void
    {
        $_POST['reader'] = 'Ada'; // want "warning: "
        $_POST['title'] = 'Emma'; // want "note: "
        $this->assertSame('Ada: Emma', Slip::fromForm()->text());
    }
}
