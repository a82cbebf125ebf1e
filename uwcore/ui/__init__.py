"""The Streamlit pieces that pages share. No other part of uwcore imports Streamlit."""
