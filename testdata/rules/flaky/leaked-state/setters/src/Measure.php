<?php

namespace Mill;

class Measure
{
    protected static string $unit = 'kg';
    public static ?int $places = null;

    public static function useUnit(string $unit): void
    {
        static::$unit = $unit;
    }

    public static function roundTo(int $places): void
    {
        self::$places = $places;
    }

    public static function show(string $text): void
    {
        echo $text;
    }
}
