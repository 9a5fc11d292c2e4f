"""Claims to test with. Each builder gives a valid value; keywords replace its keys."""

import json


def terms(**changes):
    return {
        "matter": "MTR-77",
        "start": "2026-01-01",
        "end": "2026-08-31",
        "terms_version": "T-2026-1",
        "currency": "USD",
        "receipt_threshold": "25.00",
        "schedule": [
            _reimbursable("hotel", "night", "280.00"),
            _reimbursable("air-economy", "journey", "600.00"),
            _reimbursable("air-premium", "journey", "2000.00", advance_approval=True),
            _reimbursable("meals", "person-day", "75.00"),
            _reimbursable("client-entertainment", "person", "120.00", advance_approval=True),
            _reimbursable("ground-transport", "journey", "90.00"),
            _reimbursable("courier-print", "item", "50.00"),
            {"category": "staff-entertainment", "reimbursable": False},
            {"category": "admin-recovery", "reimbursable": False},
        ],
        "firm_policy": [{"category": "hotel", "cap": "280.00"}],
    } | changes


def line(**changes):
    """One allowed night in a hotel, numbered by its position."""
    return {
        "date": "2026-02-10",
        "category": "hotel",
        "matter": "MTR-77",
        "units": 1,
        "amount": "260.00",
        "surcharge": None,
        "receipt": True,
        "approval": None,
        "description": "Hotel in Leeds for the stock count",
    } | changes


def claim(claim_id="EX-1", *lines, **changes):
    return {
        "claim_id": claim_id,
        "claimant": "A. Example",
        "client": "Example Retail",
        "currency": "USD",
        "submitted": "2026-03-02",
        "engagement_id": "ENG-77",
        "engagement": terms(),
        "lines": list(lines or [line()]),
    } | changes


def payload(claim_dict):
    return json.dumps(claim_dict).encode()


def _reimbursable(category, unit, cap, *, advance_approval=False):
    return {
        "category": category,
        "reimbursable": True,
        "unit": unit,
        "cap": cap,
        "advance_approval": advance_approval,
    }
