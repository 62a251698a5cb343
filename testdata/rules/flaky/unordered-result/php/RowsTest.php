<?php

use App\Models\Grain;

final class RowsTest extends PHPUnit\Framework\TestCase
{
    public function testLists(): void
    {
        $this->assertSame(['oats', 'rye'], Grain::where('dry', true)->get()->pluck('name')->all()); // want "note: .*orderBy"
        $this->assertSame(['oats', 'rye'], Grain::pluck('name')->toArray()); // want "note: "
        $this->assertSame(['oats', 'rye'], Grain::latest()->pluck('name')->all());
        $this->assertSame(['oats', 'rye'], Grain::pluck('name')->sort()->values()->all());
        $this->assertSame(['oats'], Grain::pluck('name')->all());
        $this->assertSame(['oats', 'rye'], Cache::get('grains'));
    }
}
