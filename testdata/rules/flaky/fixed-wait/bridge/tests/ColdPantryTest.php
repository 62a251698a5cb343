<?php

/** @group time-sensitive */
final class ColdPantryTest extends PantryTestCase
{
}
