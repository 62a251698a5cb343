<?php

describe('label', function () {
    it('is printed', function () { // want "checks nothing.*expect"
        parcel()->label();
    });

    it('is long', fn () => parcel()->label())->throwsNoExceptions();
    it('is shown')->get('/label')->assertOk();
    it('is stamped', fn () => test()->assertNotNull(parcel()->stamp));
    it('is translated');
});
